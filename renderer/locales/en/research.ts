export const research = {};
